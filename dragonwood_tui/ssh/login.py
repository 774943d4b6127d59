"""What a guest may be asked before the game starts: an invitation's code, or a name."""

from collections.abc import Callable

from dragonwood_tui.ssh import names
from dragonwood_tui.ssh.admission import Admitted
from dragonwood_tui.ssh.authorized_keys import Address
from dragonwood_tui.ssh.names import label_for
from dragonwood_tui.ssh.people import Person
from dragonwood_tui.ssh.session import GuestSession
from dragonwood_tui.ssh.state import ServerState
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import fold

_OTHER_KEY = "other"
_NO_CODE = (
    "If you have none, ask your host for an invitation.\n"
    f"(Been here before, with another of your keys? Type '{_OTHER_KEY}'.)"
)


class TurnedAway(Exception):
    """The guest does not get to play. The message tells them why."""


class Questions:
    """Finds out which person a key that has signed in belongs to, and asks the guest only if it must."""

    def __init__(
        self,
        state: ServerState,
        session: GuestSession,
        fingerprint: str,
        address: Address,
        log_refusal: Callable[[str, str], object],
    ) -> None:
        self.state = state
        self.people = state.lobby.people
        self.user_name = session.name
        self.lines = session.lines
        self.fingerprint = fingerprint
        self.address = address
        self.log_refusal = log_refusal

    async def identify(self, *, needs_code: bool) -> Person:
        """Return the key's person, who may be new. Raises `TurnedAway`, or `Problem` for a faulty file."""
        try:
            self.state.follow_invitations()
        except Problem:
            person = self.people.with_key(self.fingerprint)
            if needs_code or not person or self.fingerprint not in person.keys:
                raise
            return person  # who was never invited with this key, and so has no need of that file
        if needs_code:
            await self._ask_for_code(_NO_CODE)
        elif self._may_hold_a_code():
            await self._ask_for_code("(If you have none, just press Enter.)", optional=True)
        return self.people.with_key(self.fingerprint) or await self._ask_for_name()

    def _may_hold_a_code(self) -> bool:
        """Whether an invitation is open for the user name, and this key could be the one that it is for."""
        person = self.people.with_key(self.fingerprint)
        if person and (
            self.fingerprint in person.invited_keys or person is self.people.named(self.user_name)
        ):
            return False
        invitations = self.state.authorizer.invitations.read().invitations
        return any(each.is_open and fold(each.name) == fold(self.user_name) for each in invitations)

    async def _answer(self, unanswered: str, parting: str) -> str:
        self.lines.prompt()
        if (typed := await self.lines.read()) is None:
            self.log_refusal(unanswered, self.fingerprint)
            raise TurnedAway(parting)
        return typed.strip()

    async def _ask_for_code(self, aside: str, *, optional: bool = False) -> None:
        """Prompt until a code is accepted or, if it is `optional`, the guest gives none."""
        authorizer, allowed = self.state.authorizer, self.state.limits.codes_per_login
        self.lines.say("Type the code from your invitation, and press Enter.")
        self.lines.say(aside)
        tries = 0
        while tries < allowed:
            typed = await self._answer(
                "it left without a right code", "Come back with your invitation's code."
            )
            if not typed and optional:
                return
            if typed.strip("'").casefold() == _OTHER_KEY and not optional:
                authorizer.skipped_keys.append(self.fingerprint)
                raise TurnedAway("Connect again, and ssh will try your next key.")
            if typed:
                self.state.follow_invitations()  # so that a withdrawn key has left its old person
                refused = authorizer.try_code(typed, self.fingerprint, self.address)
                if not refused:
                    self.state.follow_invitations()
                    self.lines.say("Welcome! This key lets you in from now on.")
                    return
                tries += 1
                self.log_refusal(f"{refused.reason} (try {tries})", self.fingerprint)
                self.lines.say(refused.advice)
                if authorizer.too_many_codes(self.address):
                    break
        raise TurnedAway("Check the code, or ask your host for a new invitation.")

    async def _ask_for_name(self) -> Person:
        """Add a new person under their user name or, if they cannot have that, under one that they type."""
        if len(self.people) >= (limit := self.state.limits.people):
            self.log_refusal(f"the server has its limit of {limit} people", self.fingerprint)
            raise TurnedAway("This server has no room for new people. Ask your host for an invitation.")
        name, invitations = self.user_name, self.state.authorizer.invitations
        while not (person := self.people.with_key(self.fingerprint)):  # it may log in twice at once
            invited = invitations.read().invitations
            name = name or names.spare_name(self.people, invited)
            taken = names.taken_fault(name, self.people, invited)
            fault = (
                names.form_fault(name) or taken or names.reserved_fault(name, self.state.lobby.config.bots)
            )
            if not fault:
                self._check_still_admitted()
                return self.people.add(self.fingerprint, name)
            self.lines.say(fault)
            if taken:
                self.lines.say(
                    "If that is you on another computer, leave and ask your host for an invitation."
                )
            spare = names.spare_name(self.people, invited)
            self.lines.say(f"Type the name that you want to keep here, or just press Enter to be {spare}.")
            typed = await self._answer("it left without choosing a name", "Come again!")
            name = label_for(typed) if typed else ""
        return person

    def _check_still_admitted(self) -> None:
        """Turn away a key that the host has withdrawn or removed since it signed in."""
        if not isinstance(self.state.authorizer.verdict(self.fingerprint, self.address), Admitted):
            self.log_refusal("it is no longer admitted", self.fingerprint)
            raise TurnedAway("Your host has withdrawn this key.")
