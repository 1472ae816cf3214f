"""One function per question: results in, a `Document` out."""
