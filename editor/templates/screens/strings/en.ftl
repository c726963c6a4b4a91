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
menu-restart = Restart
menu-to-title = Back to the title

menu-sure = Are you sure?
menu-yes = Yes
menu-cancel = Cancel
menu-leave = Leave
menu-leave-question = Progress that is not saved will be lost.
menu-restart-question = This level will start again.

menu-save-heading = Save the game
menu-load-heading = Load a game
menu-slot = Slot { $name }
menu-slot-description = { $place }, { $time }
menu-slot-empty = Empty
menu-autosave = Autosave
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
