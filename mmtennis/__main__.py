from mmtennis.cli import main

main()
