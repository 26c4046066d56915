"""The report's templates, stylesheets and script."""
