"""Users' images: reading, listing, checking, downloading and splitting them."""
