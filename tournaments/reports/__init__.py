"""Reports. `model` is what one holds.

`building` makes one of standings, `habits` one of a bot's habits, and `changed_cards` a section for any.
The other modules only lay a report out.
"""
