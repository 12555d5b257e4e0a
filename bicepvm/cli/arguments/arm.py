"""The options of `bicepvm arm`."""

import argparse

from bicepvm.cli.arguments.parser import Parser

_LONGEST_DELAY = 600


def _seconds(text: str) -> float:
    is_number = text.isascii() and text.replace(".", "", 1).isdigit()
    if not is_number or float(text) > _LONGEST_DELAY:
        raise argparse.ArgumentTypeError(f"a delay is a number of seconds, up to {_LONGEST_DELAY}")
    return float(text)


def _segment(text: str) -> str:
    if not text or "/" in text:
        raise argparse.ArgumentTypeError("this takes a name, which is not empty and has no '/'")
    return text


def _host(text: str) -> str:
    if not text or "/" in text or text.count(":") == 1:
        raise argparse.ArgumentTypeError("give the host's name alone, without a scheme or a port")
    return text.strip("[]")


def _template(command: Parser) -> None:
    command.add_argument(
        "file", metavar="FILE", help="an ARM template in JSON, or a .bicepparam file that uses one"
    )
    command.add_argument(
        "-g",
        "--resource-group",
        type=_segment,
        metavar="NAME",
        help="created if it is missing; leave it out for a subscription or tenant template",
    )
    command.add_argument("--subscription", type=_segment, metavar="ID", help="any id will do")
    command.add_argument(
        "--location", help="of a new resource group, or of the deployment (default: eastus)"
    )
    command.add_name("--name", "the deployment's name (default: the file's)")
    command.add_flag("--show-unchanged", "list the resources that do not change too")
    command.add_format()
    command.add_parameters()


def _server(command: Parser) -> None:
    command.add_address(8471)
    command.add_argument(
        "--delay",
        type=_seconds,
        default=0,
        metavar="SECONDS",
        help="how long each resource takes to provision, to try polling and cancelling",
    )
    command.add_path(
        "--certificate",
        "FILE",
        "serve HTTPS, with the certificate and the private key in this PEM file",
    )


def declare_arm(parser: Parser) -> None:
    command = parser.add_command(
        "arm", "rehearse ARM templates on an emulator of Azure's deployments API"
    )
    actions = command.add_subparsers(dest="action", required=True, metavar="ACTION")
    whatif = actions.add_parser("whatif", help="show what deploying an ARM template would do")
    deploy = actions.add_parser("deploy", help="deploy an ARM template to the emulated Azure")
    serve = actions.add_parser("serve", help="serve Azure's deployments API, for its own clients")
    for action in (whatif, deploy):
        _template(action)
    whatif.add_detailed_exitcode()
    deploy.add_argument("-y", "--yes", action="store_true", help="has no effect: it never asks")
    _server(serve)
    for action in (whatif, deploy, serve):
        action.add_path(
            "--state",
            "PATH",
            "keep resources and deployments in this SQLite file (default: in memory)",
        )
        action.add_argument(
            "--allow-host",
            action="append",
            default=[],
            type=_host,
            metavar="HOST",
            help="follow template links to this host too, and not only to loopback",
        )
