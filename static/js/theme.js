// Loaded before the page is drawn, so that a chosen theme never flashes the other one.
// The key "theme" is the Django admin's, which has other values for it.
document.documentElement.dataset.theme = localStorage.getItem("canonkeep-theme") ?? "";
