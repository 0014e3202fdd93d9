"""This package asks a language model about a field's rows. Its replies are guesses."""
