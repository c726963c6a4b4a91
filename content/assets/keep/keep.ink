// All talk in the Quiet Keep. The ids at the ends of lines were written by `weft line-ids`.

INCLUDE pedlar.ink
INCLUDE monk.ink

// What the hero has told the monk. The captain hears of it.
LIST motive = duty, gold

=== captain ===
{motive:
- duty:
    Captain: The monk's errand boy! No blade has ever dented this plate. Stand still, and I will [shake]flatten[/shake] you! #id:the-monks-errand-boy-a5b385
- gold:
    Captain: So you would sell my relic? No blade has ever dented this plate. Stand still, and I will [shake]flatten[/shake] you! #id:so-you-would-sell-be945a
- else:
    Captain: Who wakes my keep? No blade has ever dented this plate. Stand still, little thief, and I will [shake]flatten[/shake] you! #id:who-wakes-my-keep-30c470
}
-> END

=== crypt_tablet ===
Inscription: The relic rests in the tomb, over the water to the north-east. #id:the-relic-rests-in-c56f78
Inscription: Each lever lifts the sunken stones that bear its sign, and sinks those that stand. What was pulled may have to be pulled again. #id:each-lever-lifts-the-435fc4
-> END

=== tomb_tablet ===
Inscription: Light every rune in one walk, and the way to the relic will rise. #id:light-every-rune-in-ae6379
Inscription: Tread on one twice, or leave the floor, and all go dark. #id:tread-on-one-twice-0b3898
-> END
