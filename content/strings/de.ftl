# Model-translated from en.ftl, and not checked by a native speaker.

language-name = Deutsch (KI-übersetzt)

## The ready-made screens

menu-continue = Fortsetzen
menu-new-game = Neues Spiel
menu-load = Laden
menu-options = Optionen
menu-quit = Ende
menu-back = Zurück

menu-paused = Pause
menu-resume = Weiterspielen
menu-save = Speichern

menu-sure = Bist du sicher?
menu-yes = Ja
menu-cancel = Abbrechen
menu-leave = Verlassen
menu-leave-question = Was nicht gespeichert ist, geht verloren.

menu-save-heading = Spiel speichern
menu-load-heading = Spiel laden
menu-slot = Platz { $name }
menu-slot-description = { $place }, { $time }
menu-slot-empty = Leer
menu-erase = Löschen
menu-overwrite = Überschreiben
menu-erase-question = Dieser Spielstand wird für immer gelöscht.
menu-overwrite-question = Der Spielstand auf diesem Platz wird ersetzt.
menu-load-question = Das laufende Spiel endet. Was nicht gespeichert ist, geht verloren.
menu-saved = Das Spiel ist gespeichert.
menu-save-failed = Das Spiel konnte nicht gespeichert werden.
menu-load-failed = Dieser Spielstand konnte nicht geladen werden.
menu-erase-failed = Dieser Spielstand konnte nicht gelöscht werden.

menu-volume = Lautstärke
menu-music = Musik
menu-sounds = Geräusche
menu-fullscreen = Vollbild
menu-language = Sprache
menu-text-size = Textgröße
menu-shake = Bildwackeln
menu-vibration = Vibration
menu-controls = Steuerung
menu-reset = Zurücksetzen
menu-reset-question = Die Steuerung wird wieder wie am Anfang.

action-left = Links
action-right = Rechts
action-up = Hoch
action-down = Runter
action-jump = Springen
action-fire = Feuer
action-accept = Bestätigen
action-pause = Pause
control-press-key = Drücke eine Taste…
control-press-button = Drücke einen Knopf…
control-none = Keine

## The arcade's menus and HUDs

action-undo = Zug zurück
action-restart = Neustart

arcade-help = Wähle ein Spiel. { $pause } hält es an
arcade-score = Punkte { $points }
arcade-to-menu = Zum Menü
arcade-retry = Noch einmal
arcade-again = Noch ein Spiel
arcade-game-over = Verloren
arcade-victory = Gewonnen!
arcade-next = Weiter
arcade-back = Zurück zum Menü

breaker-help =
    Zeige, oder lenke mit { $left } und { $right }
    { $jump } schlägt auf
breaker-score = Punkte
breaker-field = Feld
breaker-lives = Leben

control-space = Leertaste
control-enter = Eingabe
control-backspace = Rücktaste
control-left = Links
control-right = Rechts
control-up = Hoch
control-down = Runter
control-mouse-left = Linksklick

hold-stowed = Alles verstaut!
hold-moves = Züge { $moves }   Schübe { $pushes }
hold-par = Die wenigsten Züge: { $par }
hold-erase = { $moves ->
        [0] Dein Spielstand wird gelöscht.
        [one] Dein Spielstand wird gelöscht.
       *[other] Dein Spielstand mit { $moves } Zügen wird gelöscht.
    }
hold-sail = Leinen los!
hold-total =
    Beide Laderäume sind verstaut:
    { $moves } Züge, { $pushes } Schübe
hold-help = Schiebe jede Kiste auf eine Marke.   { $undo }: zurück, { $restart }: neu

run-help = { $left }, { $right }: laufen   { $jump }: springen   { $fire }, mit Chili: Feuer
run-pepper = { $fire } wirft Feuer!

sandbox-help =
    { $right }: Gas, { $left }: Bremse, { $jump }: hüpfen
    In der Luft kippen { $left } und { $right }
    Erreiche die Flagge, und lande nicht auf dem Dach!

swarm-touch-flare = Fackel
swarm-help =
    Halte { $fire }, um zu schießen und langsam zu fliegen
    { $jump }: Ein Leuchtfeuer räumt den Himmel

## The Quiet Keep

keep-fallen = Du erwachst am letzten Feuer, das du entzündet hast.
keep-won = Die Reliquie ist dein, und in der Burg ist es wieder still.
keep-clang = Klonk!
keep-huff = Schnauf...
keep-rally = Wachen! Zu mir!
keep-ding = BIMM!
keep-intruder = Eindringling!
keep-muffled = mpf
keep-saved = Gespeichert
keep-treasure = 10 Münzen
keep-peace = Friede...
keep-place-barracks = Die Kaserne
keep-place-chapel = Die Kapelle
keep-place-courtyard = Die stille Burg
keep-place-crypt = Die geflutete Krypta
keep-place-hall = Der große Saal
keep-place-tomb = Die versunkene Gruft
keep-to-chapel = Kapelle
keep-to-hall = Großer Saal
keep-to-barracks = Kaserne
keep-to-crypt = Krypta
keep-to-tomb = Gruft
keep-advice-crypt =
    Die Reliquie liegt jenseits der Flut
    Ein Hebel bewegt alle Steine mit seinem Zeichen
keep-advice-tomb =
    Entzünde alle Runen in einem Gang
    Betritt keine zweimal
keep-advice-courtyard =
    Finde die Reliquie hinter dem großen Tor
    { $sword }: Schwert    { $talk }: reden    { $pause }: Pause
keep-touch-use = Aktion
keep-touch-strike = Hieb
keep-prompt-talk = { $button }: reden
keep-prompt-pull = { $button }: ziehen
keep-prompt-read = { $button }: lesen
keep-player = Spieler { $number }
keep-bag = Ein Wollbeutel
keep-bag-note = Dick und weich. Nichts darin würde einen Laut machen.
keep-bell = Die Glocke der Kapelle
keep-bell-note = Sie läutet beim Gehen und weckt den ganzen Raum, wenn sie nicht in etwas Weichem liegt.
keep-gem = Ein Meeresjuwel
keep-gem-note = Der Krämer gäbe viel dafür.
keep-key = Der Schlüssel
keep-key-note = Er passt zum großen Tor im Burghof.
keep-mail = Ein Kettenhemd
keep-mail-note = Jeder Schlag kostet jetzt ein halbes Herz weniger.
keep-gate = Das große Tor
keep-gate-refusal = Verschlossen. Dahinter liegt die Reliquie. Es heißt, der Mönch in der Kapelle hüte den Schlüssel.
keep-vault = Das Gewölbe
keep-vault-refusal = Dahinter liegt die Krypta, doch das Gitter hebt sich nicht, solange der Hauptmann steht.

## The Quiet Keep's talk, whose English is in assets/keep/*.ink

speaker-captain = Hauptmann
speaker-inscription = Inschrift
speaker-monk = Mönch
speaker-pedlar = Krämer

the-monks-errand-boy-a5b385 = Der Laufbursche des Mönchs! Keine Klinge hat diesen Panzer je verbeult. Halt still, ich mach dich [shake]platt[/shake]!
so-you-would-sell-be945a = Meine Reliquie verkaufen? Keine Klinge hat diesen Panzer je verbeult. Halt still, ich mach dich [shake]platt[/shake]!
who-wakes-my-keep-30c470 = Wer weckt meine Burg? Keine Klinge hat diesen Panzer je verbeult. Halt still, kleiner Dieb, ich mach dich [shake]platt[/shake]!
the-relic-rests-in-c56f78 = Die Reliquie ruht in der Gruft, jenseits des Wassers im Nordosten.
each-lever-lifts-the-435fc4 = Jeder Hebel hebt die versunkenen Steine mit seinem Zeichen und senkt die stehenden. Mancher will zweimal gezogen sein.
light-every-rune-in-ae6379 = Entzünde alle Runen in einem Gang, und der Weg zur Reliquie steigt empor.
tread-on-one-twice-0b3898 = Betrittst du eine zweimal oder verlässt du das Feld, erlöschen alle.

be-at-peace-no-19257e = Friede mit dir: In diesem Raum trifft keine Klinge, weder ihre noch deine.
the-guards-took-our-b110b4 = Die Wachen haben unsere [color=#8ff0d8]Glocke[/color] hinten in die Kaserne geschafft. Bring sie heim, und der Schlüssel zum großen Tor ist dein.
it-is-so-quiet-251af4 = Es ist so still hier ohne die Glocke.
how-do-i-get-5c2302 = Wie komme ich an ihnen vorbei?
find-a-bag-for-615c29 = Such zuerst einen Beutel für die Glocke, sonst weckt sie alle auf.
what-is-the-relic-fd47d6 = Was ist die Reliquie?
it-kept-the-peace-892f28 = Sie wahrte hier den Frieden, bis der Hauptmann sie in der Gruft versenkte. Warum suchst du sie?
to-bring-the-peace-a0375a = Um den Frieden zurückzubringen.
then-you-walk-with-edc269 = Dann geh mit meinem Segen.
it-will-fetch-a-5bad36 = Sie bringt gutes Geld.
an-honest-thief-at-8ce202 = Wenigstens ein ehrlicher Dieb.
i-will-go-42c365 = Ich gehe.
may-you-find-more-ac493a = Mögest du mehr finden, als du suchst.
may-you-find-more-ac493a-2 = Geh in Frieden.
our-bell-bless-you-a5e0af = Unsere Glocke! Sei gesegnet. Der Schlüssel öffnet das große Tor im Burghof.
when-the-captain-marks-a968b4 = Wenn der Hauptmann den Boden markiert, lauf. Schlag zu, sobald er gelandet ist.

that-mail-suits-you-ab91b1 = Das Kettenhemd steht dir. Sonst noch etwas?
after-the-relic-are-04c8c3 = Hinter der Reliquie her? Nicht in dem Hemd. Bring mir das [color=#8ff0d8]Juwel[/color] aus dem Ostgarten, und dieses Kettenhemd ist dein.
no-gem-yet-the-0226ba = Noch kein Juwel? Im Ostgarten, mein Freund.
any-advice-8cf9fe = Hast du einen Rat?
keep-out-of-the-f2b045 = Meide das Licht des Postens. Und wärm dich an jedem Feuer: Es heilt dich und speichert deinen Weg.
salve-please-coins-4f77be = Salbe, bitte. ({ $price } Münzen)
that-is-too-dear-79f2cb = Das ist zu teuer.
you-would-ruin-me-ec4ced = Du ruinierst mich! Na gut: { $price } Münzen, und sag es keinem.
farewell-d481df = Leb wohl.
mind-your-purse-a3f679 = Gib acht auf deinen Beutel.
mind-your-purse-a3f679-2 = Komm reicher wieder.
there-is-not-a-c03e3b = Du hast keinen Kratzer. Selbst ich habe meine Grenzen.
with-in-your-purse-cff1b0 =
    Mit { $coins ->
        [0] leerem Beutel
        [one] einer Münze im Beutel
       *[other] { $coins } Münzen im Beutel
    }? Zerschlag erst ein paar Töpfe.
rub-it-in-well-8479bb = Gut einreiben. So, wie neu!
a-fine-stone-in-bfa271 = Ein feiner Stein! In diesem Kettenhemd kostet dich jeder Schlag ein halbes Herz weniger.
a-tip-for-free-dfb46a = Ein Rat umsonst: Am Panzer des Hauptmanns prallt jede Klinge ab, außer wenn er nach Luft schnappt.
