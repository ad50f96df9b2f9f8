from limbench.cli import main

main()
