"""Reports. `model` is what one holds, `building` makes one of standings, and the rest only lay one out."""
