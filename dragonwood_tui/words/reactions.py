"""What the opponents say. Children play, so every line is kind, and none hints at a hand."""

from enum import Enum, auto

from dragonwood_tui.words.cast import Character, characters_in, shown_names
from saves.record import Record

LADYBUG = Character("Ladybug", "(:|:)", "who is worth two cards")


class Occasion(Enum):
    """Something that a character may remark on."""

    OWN_HIT = auto()  # a big or lucky one
    OWN_MISS = auto()  # a near or unlucky one
    RIVALS_HIT = auto()
    RIVALS_MISS = auto()
    STORM = auto()
    DRAGON_APPEARS = auto()
    OWN_DRAGON = auto()
    RIVALS_DRAGON = auto()


_LINES = {
    "Pip": {
        Occasion.OWN_HIT: ("I got it! Did you see?", "Boing! Mine!", "Again, again, again!"),
        Occasion.OWN_MISS: ("Oops! Hopped too soon.", "That was still fun!", "Silly dice!"),
        Occasion.RIVALS_HIT: ("Wow! Teach me that!", "Ooh, good one!", "That made my ears stand up!"),
        Occasion.RIVALS_MISS: ("I do that all the time!", "Aww. Have a carrot.", "Bounce back! I always do."),
        Occasion.STORM: ("Wheee! Weather!", "My ears are flapping!"),
        Occasion.DRAGON_APPEARS: ("A dragon! A real one!", "Can we keep it?"),
        Occasion.OWN_DRAGON: ("Me? A DRAGON? Me!", "Wait till I tell Mum!"),
        Occasion.RIVALS_DRAGON: ("Best. Thing. Ever!", "Can I pat it? Can I?"),
    },
    "Moss": {
        Occasion.OWN_HIT: ("Oh my. It worked.", "Was that all right?", "I had my eyes shut."),
        Occasion.OWN_MISS: ("Oh dear. Never mind.", "Sorry to bother it.", "I am still learning."),
        Occasion.RIVALS_HIT: ("You are so brave.", "That was lovely.", "A very small hooray!"),
        Occasion.RIVALS_MISS: ("It was a good try.", "Would a crumb help?", "I thought you had it."),
        Occasion.STORM: ("I shall be under this leaf.", "Is it over yet?"),
        Occasion.DRAGON_APPEARS: ("Eep.", "It is rather big, isn't it?"),
        Occasion.OWN_DRAGON: ("I only asked it nicely.", "I need to sit down."),
        Occasion.RIVALS_DRAGON: ("Oh, thank goodness.", "May I come out now?"),
    },
    "Tansy": {
        Occasion.OWN_HIT: ("Ooh, shiny! Mine!", "I'll bury this for later.", "Was that my turn? Yay!"),
        Occasion.OWN_MISS: ("Oh, nuts.", "Sorry, I saw a butterfly.", "My tail got in the way."),
        Occasion.RIVALS_HIT: ("I blinked! Do it again!", "Cracking!", "That deserves an acorn."),
        Occasion.RIVALS_MISS: ("A tough nut, that one.", "So close! Ooh, a leaf.", "I drop things too."),
        Occasion.STORM: ("My acorns! Come back!", "I just brushed this tail!"),
        Occasion.DRAGON_APPEARS: ("Was that there before?", "Could it roast chestnuts?"),
        Occasion.OWN_DRAGON: ("Will it fit in my tree?", "Better than ten acorns!"),
        Occasion.RIVALS_DRAGON: ("Even I noticed that!", "Wow! I dropped my lunch!"),
    },
    "Fern": {
        Occasion.OWN_HIT: ("That will do nicely.", "One step at a time.", "Worth staying up for."),
        Occasion.OWN_MISS: ("Well, that was prickly.", "No harm done.", "Time for a cup of tea."),
        Occasion.RIVALS_HIT: ("Very tidy.", "Nicely done, dear.", "Sharp as my prickles!"),
        Occasion.RIVALS_MISS: ("Chin up, dear.", "There is always next turn.", "Dice will be dice."),
        Occasion.STORM: ("And my washing is out.", "I did bring an umbrella."),
        Occasion.DRAGON_APPEARS: ("I may curl up for a bit.", "Mind the dry leaves, please."),
        Occasion.OWN_DRAGON: ("Not bad for short legs.", "It can warm the teapot."),
        Occasion.RIVALS_DRAGON: ("Well! That calls for cake.", "Splendid. Mind your fingers."),
    },
    "Rowan": {
        Occasion.OWN_HIT: ("Quick paws.", "All in the tail.", "Too kind. No applause."),
        Occasion.OWN_MISS: ("I meant to do that.", "Nobody saw that, yes?", "Outfoxed by dice."),
        Occasion.RIVALS_HIT: ("Sly. I like it.", "Are you part fox?", "Now that had style."),
        Occasion.RIVALS_MISS: ("Missed by a whisker.", "Bold. I respect that.", "Sneaky things, dice."),
        Occasion.STORM: ("Not the fur, please.", "Windswept suits me."),
        Occasion.DRAGON_APPEARS: ("Now it gets interesting.", "Race you to it."),
        Occasion.OWN_DRAGON: ("It never heard me coming.", "They will write songs."),
        Occasion.RIVALS_DRAGON: ("I bow. Tail and all.", "I wish I had done that."),
    },
    "Bram": {
        Occasion.OWN_HIT: ("That adds up.", "One for the notebook.", "Hm. Satisfactory."),
        Occasion.OWN_MISS: ("A rounding error.", "I shall check my sums.", "It evens out. Slowly."),
        Occasion.RIVALS_HIT: ("Hm. Full marks.", "Noted, and underlined.", "I make that well done."),
        Occasion.RIVALS_MISS: (
            "The dice owe you one.",
            "It happens. I have charts.",
            "Blame the dice. I do.",
        ),
        Occasion.STORM: ("Now I have lost count.", "This is why I live in a hole."),
        Occasion.DRAGON_APPEARS: ("I shall need a bigger page.", "Two wings. Many teeth."),
        Occasion.OWN_DRAGON: ("Dragons: plus one.", "I may permit myself a smile."),
        Occasion.RIVALS_DRAGON: ("Remarkable. I checked twice.", "Ten out of ten."),
    },
    "Hazel": {
        Occasion.OWN_HIT: ("Patience, then pounce.", "Old wings, sharp eyes.", "Hoo. Just so."),
        Occasion.OWN_MISS: ("Even owls blink.", "Still learning, at my age.", "The wood keeps its secrets."),
        Occasion.RIVALS_HIT: ("Finely done, young one.", "That turned my head.", "Hoo! You will go far."),
        Occasion.RIVALS_MISS: ("Every flier falls at first.", "Your time will come.", "Courage, young one."),
        Occasion.STORM: ("I felt it in my feathers.", "This too will blow over."),
        Occasion.DRAGON_APPEARS: ("Ah. Right on time.", "I knew it as an egg."),
        Occasion.OWN_DRAGON: ("Come along, old friend.", "Wisdom beats fire."),
        Occasion.RIVALS_DRAGON: ("The wood will remember this.", "A tale for my grandchicks."),
    },
}
_PARTING = {  # on winning, and on losing
    "Pip": ("I won? I won!", "That was fun. Again?"),
    "Moss": ("Oh! Did I do that?", "You are good at this."),
    "Tansy": ("Nuts to you!", "I was looking at an acorn."),
    "Fern": ("Slow and steady.", "Well played. I dozed off there."),
    "Rowan": ("Outfoxed.", "You have been practising."),
    "Bram": ("As calculated.", "Hm. I shall recount."),
    "Hazel": ("I saw that coming.", "Now that I did not see coming."),
}


def lines_for(character: Character, occasion: Occasion) -> tuple[str, ...]:
    """The things that a character may say on an occasion."""
    return _LINES[character.name][occasion]


def ladybug_lines(finder: str) -> tuple[str, ...]:
    """The things that a Lucky Ladybug may say to the player who drew it."""
    return f"{finder} found me! Have 2 cards.", f"{finder} got lucky: 2 cards!"


def parting_words(record: Record) -> str:
    """What the best-placed character says of a finished game, if one was in it."""
    cast = characters_in(record.seats)
    if not cast:
        return ""
    outcome = record.outcome()
    seat, own = min(cast.items(), key=lambda each: outcome.seats[each[0]].place)
    words = _PARTING[own.name][0 if seat in outcome.winners else 1]
    return f'{shown_names(record)[seat]}: "{words}"'
