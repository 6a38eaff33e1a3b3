"""What stands in for LLVM in a page that has not loaded it."""

from irlab import api
from irlab.errors import InputError
from irlab.ir.paste.losses import check_whole
from irlab.ir.paste.repair import read_repaired
from irlab.llvm.backend import Backend


class PageBackend(Backend):
    def verify(self, ir: str) -> None:
        """In LLVM's place the model checks GEPs and sizes, and the interpreter what it runs."""
        check_whole(module := read_repaired(ir))
        for diagnostic in api.explain(module.source.text).diagnostics:
            if diagnostic.severity == "error" or diagnostic.code == "late-type":
                raise InputError.of(diagnostic)
