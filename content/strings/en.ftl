## The ready-made screens

menu-continue = Continue
menu-new-game = New game
menu-load = Load
menu-options = Options
menu-quit = Quit
menu-back = Back

menu-paused = Paused
menu-resume = Resume
menu-save = Save

menu-sure = Are you sure?
menu-yes = Yes
menu-cancel = Cancel
menu-leave = Leave
menu-leave-question = Progress that is not saved will be lost.

menu-save-heading = Save the game
menu-load-heading = Load a game
menu-slot = Slot { $name }
menu-slot-description = { $place }, { $time }
menu-slot-empty = Empty
menu-erase = Erase
menu-overwrite = Overwrite
menu-erase-question = This saved game will be erased for good.
menu-overwrite-question = The game in this slot will be replaced.
menu-load-question = The present game will end, and what is not saved will be lost.
menu-saved = The game is saved.
menu-save-failed = The game could not be saved.
menu-load-failed = This saved game could not be loaded.
menu-erase-failed = This saved game could not be erased.

menu-volume = Volume
menu-music = Music
menu-sounds = Sounds
menu-fullscreen = Fullscreen
menu-language = Language
menu-text-size = Text size
menu-shake = Screen shake
menu-vibration = Vibration
menu-controls = Controls
menu-reset = Reset
menu-reset-question = All controls will be as they were at first.

action-left = Left
action-right = Right
action-up = Up
action-down = Down
action-jump = Jump
action-fire = Fire
action-accept = Accept
action-pause = Pause
control-press-key = Press a key…
control-press-button = Press a button…
control-none = None

## The arcade's menus and HUDs

action-undo = Undo
action-restart = Restart

arcade-help = Choose a game. { $pause } pauses it
arcade-score = Score { $points }
arcade-to-menu = Quit to menu
arcade-retry = Try again
arcade-again = Play again
arcade-game-over = Game over
arcade-victory = You win!
arcade-next = Go on
arcade-back = Back to the menu

breaker-help =
    Point, or steer with { $left } and { $right }
    { $jump } serves
breaker-score = Score
breaker-field = Field
breaker-lives = Lives

control-space = Space
control-enter = Enter
control-backspace = Backspace
control-left = Left
control-right = Right
control-up = Up
control-down = Down
control-mouse-left = Left click

hold-stowed = All stowed!
hold-moves = Moves { $moves }   Pushes { $pushes }
hold-par = The fewest moves: { $par }
hold-erase = { $moves ->
        [0] Your saved game will be erased.
        [one] Your saved game will be erased.
       *[other] Your saved game of { $moves } moves will be erased.
    }
hold-sail = Set sail!
hold-total =
    Both holds are stowed in
    { $moves } moves, { $pushes } pushes
hold-help = Push each crate onto a mark.   { $undo } undoes, { $restart } restarts

run-help = { $left }, { $right }: run   { $jump }: leap   { $fire }, with a pepper: fire
run-pepper = { $fire } throws fire!

sandbox-help =
    { $right } drives, { $left } brakes, { $jump } hops
    In the air, { $left } and { $right } tilt
    Reach the flag, and stay off your roof!

swarm-touch-flare = Flare
swarm-help =
    Hold { $fire } to shoot and fly slowly
    { $jump }: a flare clears the sky

## The Quiet Keep

keep-fallen = You will wake by the last fire that you lit.
keep-won = The relic is yours, and the keep is quiet again.
keep-clang = Clang!
keep-huff = Huff...
keep-rally = Guards! To me!
keep-ding = DING!
keep-intruder = Intruder!
keep-muffled = mmf
keep-saved = Saved
keep-treasure = 10 coins
keep-peace = Peace...
keep-place-barracks = The Barracks
keep-place-chapel = The Chapel
keep-place-courtyard = The Quiet Keep
keep-place-crypt = The Flooded Crypt
keep-place-hall = The Great Hall
keep-place-tomb = The Sunken Tomb
keep-to-chapel = Chapel
keep-to-hall = Great hall
keep-to-barracks = Barracks
keep-to-crypt = Crypt
keep-to-tomb = Tomb
keep-advice-crypt =
    The relic lies beyond the flood
    A lever moves all stones that bear its sign
keep-advice-tomb =
    Light every rune in one walk
    Tread on none twice
keep-advice-courtyard =
    Find the relic behind the great gate
    { $sword }: sword    { $talk }: talk    { $pause }: pause
keep-touch-use = Use
keep-touch-strike = Strike
keep-prompt-talk = { $button }: talk
keep-prompt-pull = { $button }: pull
keep-prompt-read = { $button }: read
keep-player = Player { $number }
keep-bag = A wool bag
keep-bag-note = Thick and soft. Nothing inside it would make a sound.
keep-bell = The chapel bell
keep-bell-note = It rings as you walk, and wakes the whole room, unless it lies in something soft.
keep-gem = A sea gem
keep-gem-note = The pedlar would give a lot for this.
keep-key = The key
keep-key-note = It fits the great gate in the courtyard.
keep-mail = A mail shirt
keep-mail-note = Each blow now costs half a heart less.
keep-gate = The great gate
keep-gate-refusal = Locked. The relic lies beyond. They say that the monk in the chapel keeps the key.
keep-vault = The vault
keep-vault-refusal = The crypt lies beyond, but these bars will not rise while the captain stands.
