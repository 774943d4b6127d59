if __name__ == "__main__":
    from dragonwood_tui.cli import main

    main()
