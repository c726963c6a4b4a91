# Model-translated from en.ftl, and not checked by a native speaker.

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

swarm-help =
    Halte { $fire }, um zu schießen und langsam zu fliegen
    { $jump }: Ein Leuchtfeuer räumt den Himmel
