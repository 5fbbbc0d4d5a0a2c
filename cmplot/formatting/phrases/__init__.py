"""The English phrases that figures and tables print, which ``words=`` can replace."""
