"""The former name of `review.Reviewer`, which the lab's tests still use."""

from dragonwood_tui.play.review import Reviewer

Hindsight = Reviewer
