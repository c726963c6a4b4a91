## The HUD

hud-score = Score { $points }
hud-keys = Keys { $count }
