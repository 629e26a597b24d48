from siftlab.cli import main

main()
