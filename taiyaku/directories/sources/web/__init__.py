"""Downloads, walks of directory pages, and the listed sites."""
