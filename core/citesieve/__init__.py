"""CiteSieve: offline citation screening for systematic reviews."""
