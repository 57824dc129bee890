"""The shapes of requests and answers, and the lenient reading of requests."""
