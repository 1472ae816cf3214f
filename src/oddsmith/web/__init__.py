"""The playground: reads a request, asks a worker for a report, sends it to the page."""
