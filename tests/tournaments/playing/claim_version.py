"""A preload script that makes a dask process report another version: --claim=PACKAGE=VERSION."""

import click
from distributed import versions


@click.command()
@click.option("--claim")
def dask_setup(_server, claim):
    package, _, version = claim.partition("=")
    real = versions.get_package_info
    versions.get_package_info = lambda packages: real(packages) | {package: version}
