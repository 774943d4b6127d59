"""A command bot that always takes the first action on offer, which on its turn is Reload."""

import json
import sys

if __name__ == "__main__":
    for line in sys.stdin:
        if (message := json.loads(line))["type"] == "decide":
            print(json.dumps({"action": message["actions"][0]}))
