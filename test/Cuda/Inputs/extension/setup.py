raise SystemExit("setup.py must never run")
