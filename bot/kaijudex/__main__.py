from kaijudex.cli import main

main()
