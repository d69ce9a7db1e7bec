"""A user's .cu file as a function."""

import glob
import os
import sys
import warnings
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from . import _native
from ._arrays import library_of
from ._library import HOST, Layout, Library, Shape
from ._plan import check_apart, packed, plain_value
from ._run import take_beside
from ._signatures import Form, check_out, image_shape


class _Buffer(NamedTuple):
    name: str
    type: str
    channels: int
    is_array: bool

    def as_images(self, layout: Layout, is_row: bool) -> tuple[str, Shape, Shape]:
        """With the axes (..., H, W, channels)."""
        shape, strides = layout.shape, layout.strides
        if self.channels == 1:
            shape, strides = (*shape, 1), (*strides, 0)
        if is_row:
            shape, strides = (*shape[:-2], 1, *shape[-2:]), (*strides[:-2], 0, *strides[-2:])
        return layout.type, shape, strides

    def checked(self, function: str, layout: Layout) -> tuple[str, Shape, Shape]:
        what = f"{function}: {self.name or 'the input'}"
        holds_ids = not self.name and (self.type, layout.type) == ("uint32", "int32")
        if layout.type != self.type and not holds_ids:
            raise TypeError(f"{what} is {layout.type}; its file says {self.type}")
        axes = len(layout.shape) - (self.channels > 1)
        if axes < (1 if self.name else 2) or (
            self.channels > 1 and layout.shape[-1] != self.channels
        ):
            wanted = "(..., H, W)" if self.channels == 1 else f"(..., H, W, {self.channels})"
            raise ValueError(f"{what} has the shape {layout.shape}; it must be {wanted}")
        if not self.name and self.channels == 1:
            image_shape(f"{function}()", layout.shape, {})
        return self.as_images(layout, is_row=axes == 1)


class _Plan:
    def __init__(
        self,
        function: "UsersFunction",
        library: Library,
        version: str | None,
        out_key: Hashable,
        /,
        *keys: Hashable,
        **keywords: Any,
    ) -> None:
        name, file = function.__name__, function._file
        *inputs, output = function._buffers
        for unknown in keywords.keys() - file.parameters.keys():
            known = ", ".join([*file.parameters, *function._further]) or "none"
            raise TypeError(f"{name} has no parameter {unknown!r}; it has {known}")
        if not isinstance(version, str | None):
            raise TypeError(f"{name}: version is {version!r}; it must be a name or None")
        values = {key: plain_value(name, key, value) for key, value in keywords.items()}

        given = [library.layout(key) for key in keys]
        layouts = [each.checked(name, layout) for each, layout in zip(inputs, given, strict=True)]
        batch = layouts[0][1][:-3]
        for each, (_, shape, _) in zip(inputs, layouts, strict=True):
            if shape[:-3] not in ((), batch):
                raise ValueError(
                    f"{name}: {each.name} has a batch of {shape[:-3]}; it must have none, or the "
                    f"input's, {batch}"
                )
        sides = file.output_sides(values, version or "", [shape[-3:-1] for _, shape, _ in layouts])
        channels = (output.channels,) * (output.channels > 1)
        form = Form(output.type, (*batch, *sides[output.is_array :], *channels))

        out = packed(form)
        if out_key is not None:
            given.append(out := library.layout(out_key))
            check_out(name, Form(out.type, out.shape), form)
            check_apart(name, out)
        self.library, self.device = library, given[0].device
        if any(layout.device != self.device for layout in given):
            raise ValueError(f"{name}: the arrays are on different devices; they must be on one")
        if self.device == HOST:
            raise ValueError(f"{name}: the array is on the CPU, and a .cu file runs only on a GPU")
        self.work = _native.Work(
            file,
            values,
            version or "",
            self.device,
            [*layouts, output.as_images(out, output.is_array)],
            [library.maker(form.shape, form.type, self.device)] if out_key is None else [],
            library.address,
            library.stream_finder(self.device),
        )

    def scratch_maker(self, size: int) -> Callable[[], Any]:
        return self.library.maker((size,), "uint8", self.device)


class UsersFunction:
    """What `load` gives. `versions` has the names of its rungs."""

    def __init__(self, name: str, file: _native.UsersFile) -> None:
        self.__name__, self._file, self.versions = name, file, tuple(file.rungs)
        self._buffers = [_Buffer(*each) for each in file.buffers]
        self._further = [each.name for each in self._buffers[1:-1]]
        # A name of the file's own comes before ours.
        own = {*file.parameters, *self._further}
        self._version, self._out = (
            f"{word}_" if word in own else word for word in ("version", "out")
        )
        self._plan_for = lru_cache(maxsize=1024, typed=True)(partial(_Plan, self))
        self.__doc__ = "\n".join(
            [f"{name}(image, *, {self._version}={self.versions[-1]!r}, {self._out}=None, ...)", ""]
            + [f"{each.name}: an array of {each.type}" for each in self._buffers[1:-1]]
            + [f"{keyword}: {allowed}" for keyword, allowed in file.parameters.items()]
        )

    def __call__(self, image: Any, /, **keywords: Any) -> Any:
        torch = sys.modules.get("torch")
        if torch is not None and torch.compiler.is_compiling():
            from ._compiled import outside_the_graph

            return outside_the_graph(self._run, image, keywords)
        return self._run(image, keywords)

    def _run(self, image: Any, keywords: dict[str, Any]) -> Any:
        version, out = keywords.pop(self._version, None), keywords.pop(self._out, None)
        library = library_of(image)
        image, key = library.take(image)
        arrays, keys, out_key = [image], [key], None
        for name in self._further:
            if name not in keywords:
                raise TypeError(f"{self.__name__} has a further input; add {name}=ARRAY")
            array, key = take_beside(library, self.__name__, keywords.pop(name))
            arrays.append(array)
            keys.append(key)
        if out is not None:
            out_key = take_beside(library, self.__name__, out)[1]
            library.claim(out)
        try:
            plan = self._plan_for(library, version, out_key, *keys, **keywords)
        except TypeError:
            plan = None
        if plan is None:
            # The cache refuses a value that has no hash, without saying which.
            plan = _Plan(self, library, version, out_key, *keys, **keywords)
        results, scratch = plan.work.run(plan, arrays, out, None)
        return library.finish(results, scratch, plan.device)[0]


def _nvrtc_folders() -> list[str]:
    """Where pip puts the NVRTC that PyTorch or CuPy asks for, and where conda does."""
    patterns = [os.path.join(glob.escape(folder), "nvidia", "*", "lib") for folder in sys.path]
    return [found for pattern in patterns for found in glob.glob(pattern)] + [
        os.path.join(sys.prefix, "lib")
    ]


def load(path: str | os.PathLike[str]) -> UsersFunction:
    """Compiles a .cu file of your own, and gives a function on PyTorch's and CuPy's GPU arrays.

    Its keywords are the file's parameters and further inputs, `out`, and `version`, a rung, which
    is the last unless it is given. Leading axes are a batch. It needs NVRTC, which PyTorch and
    CuPy install. A file that does not compile raises ValueError, with the compiler's messages.
    """
    os.stat(path)
    file = _native.UsersFile(os.fsencode(path), _nvrtc_folders())
    if file.warnings:
        warnings.warn(file.warnings, stacklevel=2)
    return UsersFunction(os.path.splitext(os.path.basename(path))[0], file)
