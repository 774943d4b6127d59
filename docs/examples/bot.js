// A Dragonwood bot for Node.js. Seat it with: command = ["node", "bot.js"]
const readline = require("readline");

let nerve = 0.7; // the least chance of a hit that it will roll for

function decide({ view, actions, attempts }) {
  if (view.decision !== "turn") return actions[0]; // it must give up a card

  let best = { action: "reload", worth: 0 };
  for (const attempt of attempts) {
    const target = view.landscape.find((card) => card.place === attempt.place);
    const worth = attempt.chance * target.points - 0.6 * attempt.cards.length;
    if (attempt.chance > nerve && worth > best.worth) best = { action: attempt.action, worth };
  }
  return best.action;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") nerve = message.params.nerve ?? nerve;
  if (message.type === "decide") console.log(JSON.stringify({ action: decide(message) }));
});
