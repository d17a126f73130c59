"""Speed only: nothing here changes an answer. Chapter 9 explains how."""
