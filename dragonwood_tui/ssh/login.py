"""Who is playing, once a key has signed in. A guest may be asked for a code, or to pick or choose a name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from asyncssh import SSHKey

from dragonwood_tui.ssh import names
from dragonwood_tui.ssh.admission import Address, Admitted, Authorizer, Refused
from dragonwood_tui.ssh.people import CODE_LENGTH, Person, letters_of
from dragonwood_tui.support.text import fold, quoted
from dragonwood_tui.ui.terminal.lines import LineTerminal

_OTHER_KEY = "other"
_ASK_FOR_CODE = "Type the code from your invitation, and press Enter."
_GAVE_NO_CODE = "it left without a right code"
_NO_CODE = (
    "If you have none, ask your host for an invitation.\n"
    f"(Been here before, with another of your keys? Type '{_OTHER_KEY}'.)"
)


class TurnedAway(Exception):
    """The guest does not get to play. The message tells them why."""


@dataclass
class Login:
    """Finds out which person is using a key, and asks the guest only if it must."""

    authorizer: Authorizer
    key: SSHKey
    address: Address
    lines: LineTerminal
    log_refusal: Callable[[str], object]
    wrong_codes: int = 0

    def __post_init__(self) -> None:
        self.people, self.limits = self.authorizer.people, self.authorizer.limits
        self.fingerprint = self.key.get_fingerprint()

    async def identify(self, user_name: str, bots: Iterable[str]) -> Person:
        """Return who is playing, who may be new. Raises `TurnedAway`, or `Problem` for a faulty file.

        A newcomer cannot have the name of one of these `bots`.
        """
        if not isinstance(self.authorizer.judge(self.key, self.address), Admitted):
            return await self._ask_for_code()
        household = self.people.with_key(self.fingerprint)
        named = [person for person in household if fold(person.name) == fold(user_name)]
        named = named or [person for person in household if names.answers_to(person.name, user_name)]
        if len(named) == 1:
            return named[0]
        person = None
        if any(names.answers_to(each.name, user_name) for each in self.people.open_invitations):
            person = await self._ask_for_any_code()
        if household and not person:
            person = await self._ask_who(household)
        return person or await self._ask_for_name(user_name, bots)

    async def _answer(self, unanswered: str, parting: str = "Come again!") -> str:
        self.lines.prompt()
        if (typed := await self.lines.read()) is None:
            self.log_refusal(unanswered)
            raise TurnedAway(parting)
        return typed.strip()

    def _admission(self) -> Admitted:
        """Judge the key again, since the host may have withdrawn it while the guest was typing."""
        if not isinstance(admission := self.authorizer.judge(self.key, self.address), Admitted):
            self.log_refusal("it is no longer admitted")
            raise TurnedAway("Your host has withdrawn this key.")
        return admission

    # An invitation's code

    async def _ask_for_code(self) -> Person:
        """Prompt until a code is accepted, for a key that cannot get in without one."""
        self.lines.say(f"{_ASK_FOR_CODE}\n{_NO_CODE}")
        while True:
            typed = await self._answer(_GAVE_NO_CODE, "Come back with your invitation's code.")
            if typed.strip("'").casefold() == _OTHER_KEY:
                self.authorizer.skipped_keys.append(self.fingerprint)
                raise TurnedAway("Connect again, and ssh will try your next key.")
            if typed and (person := self._try_code(typed)):
                return person

    async def _ask_for_any_code(self) -> Person | None:
        """Prompt until a code is accepted, or the guest gives none."""
        self.lines.say(f"{_ASK_FOR_CODE}\n(If you have none, just press Enter.)")
        while typed := await self._answer(_GAVE_NO_CODE):
            if person := self._try_code(typed):
                return person
        return None

    def _try_code(self, typed: str) -> Person | None:
        """Return the person whom a code invites, or say why there is none."""
        found = self.authorizer.try_code(typed, self.fingerprint, self.address)
        if not isinstance(found, Refused):
            self.lines.say("Welcome! This key lets you in from now on.")
            return found
        self.wrong_codes += 1
        self.log_refusal(f"{found.reason} (try {self.wrong_codes})")
        self.lines.say(found.advice)
        if self.wrong_codes >= self.limits.codes_per_login or self.authorizer.too_many_codes(self.address):
            raise TurnedAway("Check the code, or ask your host for a new invitation.")
        return None

    # A name

    async def _ask_who(self, household: list[Person]) -> Person | None:
        """Ask which of the key's people is playing. Returns None for someone new."""
        may_add = not self._admission().only_invited and len(household) < self.limits.people_per_key
        labels = [person.name for person in household] + (["someone new"] if may_add else [])
        how = "Type a number or a name." + ("" if may_add else " Anyone else needs an invitation's code.")
        self.lines.say("Who is playing?")
        self.lines.say("\n".join([*(f"  {n} {label}" for n, label in enumerate(labels, 1)), how]))
        choices = {str(n): person for n, person in enumerate(household, 1)}
        choices |= {fold(person.name): person for person in household}
        while True:
            typed = await self._answer("it left without saying who is playing")
            if picked := choices.get(fold(typed)):
                self._admission()
                if picked.id not in [person.id for person in self.people.with_key(self.fingerprint)]:
                    raise TurnedAway("Your host has withdrawn this key.")
                return picked
            if may_add and fold(typed) in (str(len(labels)), "someone new", "new"):
                return None
            if len(letters_of(typed)) < CODE_LENGTH - 1:
                self.lines.say(f"{quoted(typed)} is none of those. {how}" if typed else how)
            elif person := self._try_code(typed):
                return person

    async def _ask_for_name(self, name: str, bots: Iterable[str]) -> Person:
        """Add a new person under their user name or, if they cannot have that, under one that they type."""
        if len(self.people) >= (limit := self.limits.people):
            self.log_refusal(f"the server has its limit of {limit} people")
            raise TurnedAway("This server has no room for new people. Ask your host for an invitation.")
        while fault := self._fault_in(name, bots):
            spare = names.spare_name(self.people.names())
            self.lines.say(fault)
            self.lines.say(f"Type the name that you want to keep here, or just press Enter to be {spare}.")
            name = names.label_for(await self._answer("it left without choosing a name") or spare)
        if self._admission().only_invited:
            raise TurnedAway("Ask your host for an invitation.")
        return self.people.add(self.fingerprint, name)

    def _fault_in(self, name: str, bots: Iterable[str]) -> str:
        if taken := names.taken_fault(name, self.people.names()):
            return f"{taken}\nIf that is you on another computer, leave and ask your host for an invitation."
        return names.form_fault(name) or names.reserved_fault(name, bots)
