// The monk in the chapel. He trades the key for the bell.

=== monk ===
{get("trader.has_sold"): -> thanks}
{
- monk == 1:
    Monk: Be at peace: no blade can strike in this room, neither theirs nor yours. #id:be-at-peace-no-19257e
    Monk (sad): The guards took our [color=\#8ff0d8]bell[/color] to the back of the barracks. Bring it home and the key to the great gate is yours. #id:the-guards-took-our-b110b4
- else:
    Monk (sad): It is so quiet here without the bell. #id:it-is-so-quiet-251af4
}
- (questions)
* [How do I get it past them?] #id:how-do-i-get-5c2302
    Monk: Find a bag for it first, or it will wake every one of them. #id:find-a-bag-for-615c29
* [What is the relic?] #id:what-is-the-relic-fd47d6
    Monk: It kept the peace here, until the captain sank it in the tomb. Why do you seek it? #id:it-kept-the-peace-892f28
    * * [To bring the peace back.] #id:to-bring-the-peace-a0375a
        ~ motive = duty
        Monk (glad): Then you walk with my blessing. #id:then-you-walk-with-edc269
        ~ set("hero.health.current", get("hero.health.max"))
    * * [It will fetch a good price.] #id:it-will-fetch-a-5bad36
        ~ motive = gold
        Monk (sad): An honest thief, at least. #id:an-honest-thief-at-8ce202
+ [I will go.] #id:i-will-go-42c365
    Monk: {motive == gold: May you find more than you seek.|Go in peace.} #id:may-you-find-more-ac493a
    -> END
- -> questions

= thanks
Monk (glad): Our bell! Bless you. The key opens the great gate in the courtyard. #id:our-bell-bless-you-a5e0af
Monk: When the captain marks the ground, run. Strike when he has landed. #id:when-the-captain-marks-a968b4
-> END
