"""A Dragonwood bot that uses only the protocol. Seat it with: command = ["python3", "bot.py"]"""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "decide":
        continue
    move = message["actions"][0]  # "reload" on a turn, and otherwise a card to give up
    points = {card["place"]: card["points"] for card in message["view"]["landscape"]}
    likely = [attempt for attempt in message["attempts"] if attempt["chance"] > 0.7]
    if likely:
        move = max(likely, key=lambda attempt: (points[attempt["place"]], -attempt["dice"]))["action"]
    print(json.dumps({"action": move}), flush=True)
