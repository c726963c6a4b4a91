// The pedlar in the courtyard. He trades mail for the gem, and sells salve for coins.

VAR price = 6

=== pedlar ===
{get("trader.has_sold") and not thanks: -> thanks}
{
- thanks:
    Pedlar (glad): That mail suits you. What else? #id:that-mail-suits-you-ab91b1
- pedlar == 1:
    Pedlar: After the relic, are you? Not in that shirt. Bring me the [color=\#8ff0d8]gem[/color] from the east garden and this mail is yours. #id:after-the-relic-are-04c8c3
- else:
    Pedlar (sly): No gem yet? The east garden, friend. #id:no-gem-yet-the-0226ba
}
-> counter

= counter
* [Any advice?] #id:any-advice-8cf9fe
    Pedlar: Keep out of the sentry's light. And warm yourself at every fire: it heals you and saves your way. #id:keep-out-of-the-f2b045
+ [Salve, please. ({price} coins)] #id:salve-please-coins-4f77be
    -> salve ->
* {salve} [That is too dear.] #id:that-is-too-dear-79f2cb
    ~ price = 4
    Pedlar (sly): You would ruin me! Very well: {price} coins, and tell nobody. #id:you-would-ruin-me-ec4ced
+ [Farewell.] #id:farewell-d481df
    Pedlar: {&Mind your purse.|Come back richer.} #id:mind-your-purse-a3f679
    -> END
- -> counter

= salve
~ temp coins = get("game.score.points")
{
- get("hero.health.current") >= get("hero.health.max"):
    Pedlar (sly): There is not a scratch on you. Even I have my limits. #id:there-is-not-a-c03e3b
- coins < price:
    Pedlar (sly): With {coins} in your purse? Break a few pots first. #id:with-in-your-purse-cff1b0
- else:
    ~ add("game.score.points", -price)
    ~ set("hero.health.current", get("hero.health.max"))
    Pedlar (glad): Rub it in well. There, as good as new! #id:rub-it-in-well-8479bb
}
->->

= thanks
Pedlar (glad): A fine stone! In that mail, each blow costs you half a heart less. #id:a-fine-stone-in-bfa271
Pedlar (sly): A tip for free: the captain's plate turns any blade, except while he catches his breath. #id:a-tip-for-free-dfb46a
-> END
