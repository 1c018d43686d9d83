from colldb.cli import main

main()
