from sygno_fast.cli import main

main()
