from .actions import action_text as action_text
from .environment import env as env
from .policies import as_bot as as_bot
