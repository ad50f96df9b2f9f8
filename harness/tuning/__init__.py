"""Finding the fastest configuration on this device, and finding it again by the name `best`."""
