<?php

define('DB_HOST', '127.0.0.1:' . getenv('DATABASE_PORT'));
define('DB_NAME', 'wordpress');
define('DB_USER', 'wordpress');
define('DB_PASSWORD', 'wordpress');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', 'http://127.0.0.1:' . getenv('SITE_PORT'));
define('WP_SITEURL', WP_HOME);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('WP_HTTP_BLOCK_EXTERNAL', true);
$table_prefix = 'wp_';

// Mail counts as sent, and goes nowhere.
$wp_filter['pre_wp_mail'][10][] = ['function' => '__return_true', 'accepted_args' => 0];

require_once ABSPATH . 'wp-settings.php';
