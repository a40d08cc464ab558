"""Small versioned JSON files on a shelf."""

import json
from typing import Self

from pydantic import BaseModel, ValidationError

from projectl.model.errors import ProjectLError, plain_problems
from projectl.model.storage import check_format
from projectl.workspace.folder import Shelf


class Document(BaseModel):
    """The default of `format` is the newest version that can be read."""

    format: int = 1

    @classmethod
    def read(cls, shelf: Shelf, name: str) -> Self:
        path = shelf.find(name)
        try:
            stored = json.loads(shelf.read(name))
            version = stored.get("format") if isinstance(stored, dict) else None
            check_format(path.name, version, cls.model_fields["format"].default)
            return cls.model_validate(stored)
        except ValidationError as error:
            cause = ": ".join(plain_problems(error)[0])
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            cause = "it is not JSON"
        raise ProjectLError(f"{path.name} is damaged: {cause}.")

    def to_text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"
