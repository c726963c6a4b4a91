## The HUD

hud-score = Score { $points }
