from bicepvm.cli.main import run

run()
