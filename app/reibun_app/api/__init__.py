"""The HTTP interface: thin routes over `reibun_app.service`."""
