"""The languages inside a template's strings: text in, a tree and its issues out."""
