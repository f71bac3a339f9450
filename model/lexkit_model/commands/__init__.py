"""The commands of the models. They import nothing heavy until they run."""

import click

device_option = click.option(
    "--device",
    default="auto",
    show_default=True,
    metavar="NAME",
    help="Where torch computes: cpu, cuda, cuda:N or mps. auto takes a GPU if there is one.",
)
