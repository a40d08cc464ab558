"""The one implementation of the rules, compiled. Nothing here is public: use `projectl.Game`."""
