"""The options of the commands that need no tenant."""

from bicepvm.cli.arguments.shared import (
    Commands,
    add_command,
    add_flag,
    add_format,
    add_parameters,
    file_path,
    valid_text,
)


def declare_checking(commands: Commands) -> None:
    command = add_command(commands, "check", "find the mistakes in templates and parameter files")
    command.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, or folders to search; - is standard input"
    )
    add_flag(command, "--strict", "fail on warnings too")
    add_flag(command, "--fix", "apply the safe fixes, in place")
    add_flag(command, "--info", "show findings of level info too")
    add_flag(
        command,
        "--with-parameter-files",
        "also check the .bicepparam files under the current folder that use these templates",
    )
    add_format(command, "sarif", "github")
    add_parameters(command)

    command = add_command(commands, "fmt", "format templates and parameter files")
    command.add_argument(
        "paths",
        nargs="*",
        type=file_path,
        metavar="PATH",
        help="files, or folders to search; - is standard input to standard output",
    )
    add_flag(command, "--check", "write nothing; name the files that would change")

    command = add_command(commands, "eval", "print an expression's value as JSON")
    command.add_argument("expression", type=valid_text, metavar="EXPR")
    command.add_argument(
        "--template",
        metavar="FILE",
        help="evaluate among the declarations of this template, or of this .bicepparam file's",
    )
    add_format(command)
    add_parameters(command)


def declare_authoring(commands: Commands) -> None:
    command = add_command(commands, "graph", "print which resources wait for which")
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    command.add_argument("--format", choices=("mermaid", "json"), default="mermaid")

    command = add_command(
        commands, "types", "list resource types, their properties and their settings"
    )
    command.add_argument(
        "type",
        nargs="?",
        metavar="TYPE",
        help="a resource type (devices), or a device or target type (syslog, targets/syslog)",
    )
    add_format(command)

    command = add_command(commands, "explain", "explain a diagnostic code")
    command.add_argument("code", nargs="?", metavar="CODE", help="without one, list them all")
    add_format(command)

    command = add_command(commands, "new", "start a project, or print a new resource")
    command.add_argument(
        "type", metavar="project|TYPE", help="project, or a resource type such as devices"
    )
    command.add_argument(
        "name",
        type=valid_text,
        nargs="?",
        metavar="DIR|NAME",
        help="the project's folder, or the resource's name",
    )
    command.add_argument(
        "--type", dest="kind", metavar="KIND", help="a device's or target's type, such as syslog"
    )

    command = add_command(commands, "import", "print a DataStream YAML configuration as a template")
    command.add_argument(
        "paths", nargs="+", type=file_path, metavar="FILE", help="YAML files; - is standard input"
    )

    command = add_command(commands, "completion", "print the completion script for a shell")
    command.add_argument("shell", choices=("bash", "zsh"))

    command = add_command(commands, "lsp", "run the language server, for an editor")
    add_flag(command, "--stdio", "talk over standard input and output (the default)")
