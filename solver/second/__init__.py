"""The second engine: Mijnlieff's rules and a plain search, stated afresh. It imports nothing else from the package."""
