"""What every part reads or writes: whole files, images, pretrained networks and plots."""
