<?php
// Installs the WordPress in the folder given as the argument, and fills it with a made-up blog.

define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require "$argv[1]/wp-load.php";
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Millstone Bakery', 'admin', 'admin@millstone.example', false, '', 'rye-and-spelt');
update_option('blogdescription', 'Bread from the old mill');
update_option('show_avatars', 0);
update_option('permalink_structure', '');
wp_delete_post(1, true);

$authors = [];
foreach (['Ines Duarte', 'Kofi Mensah'] as $name) {
    $login = strtolower(strtok($name, ' '));
    $authors[$login] = wp_insert_user([
        'user_login' => $login,
        'user_pass' => wp_generate_password(),
        'user_email' => "$login@millstone.example",
        'display_name' => $name,
        'role' => 'editor',
    ]);
}

$posts = [
    100 => ['Caring for a rye starter', 'ines', 'Recipes', 'rye,sourdough', 'publish', '2024-03-04'],
    ['Autumn opening hours', 'kofi', 'News', 'shop', 'publish', '2024-09-16'],
    ['Cardamom buns', 'ines', 'Recipes', 'sweet', 'publish', '2024-05-21'],
    ['Harvest market stall', 'kofi', 'Events', 'market', 'publish', '2024-08-02'],
    ['Wholesale price list', 'kofi', 'News', '', 'draft', '2024-10-07'],
    ['Baking class for children', 'ines', 'Events', 'classes', 'pending', '2024-07-11'],
];
foreach ($posts as $id => [$title, $author, $category, $tags, $status, $day]) {
    wp_insert_post([
        'import_id' => $id,
        'post_title' => $title,
        'post_content' => '<!-- wp:paragraph --><p>Good bread takes flour, water and time.</p><!-- /wp:paragraph -->',
        'post_author' => $authors[$author],
        'post_category' => [wp_create_category($category)],
        'tags_input' => $tags,
        'post_status' => $status,
        'post_date' => "$day 09:00:00",
    ]);
}

$comments = [
    [100, 'Marta Lind', 'Mine doubled overnight, thank you.', 1, '2024-03-06'],
    [100, 'Owen Pryce', 'Can I keep it in the fridge?', 1, '2024-03-09'],
    [102, 'Sana Qureshi', 'How much butter goes in the filling?', 0, '2024-05-23'],
    [103, 'Tobias Wren', 'Will you take cards at the stall?', 0, '2024-08-03'],
];
foreach ($comments as [$post, $name, $text, $approved, $day]) {
    wp_insert_comment([
        'comment_post_ID' => $post,
        'comment_author' => $name,
        'comment_author_email' => strtolower(strtok($name, ' ')) . '@mail.example',
        'comment_content' => $text,
        'comment_approved' => $approved,
        'comment_date' => "$day 14:30:00",
    ]);
}

$pictures = [200 => ['Shopfront', '2024-03-02'], ['Oven', '2024-03-01'], ['Loaves', '2024-03-03']];
foreach ($pictures as $id => [$title, $day]) {
    $file = wp_upload_dir('2024/03')['path'] . '/' . strtolower($title) . '.png';
    imagepng(imagecreatetruecolor(640, 480), $file);
    $details = ['post_title' => $title, 'post_mime_type' => 'image/png', 'post_date' => "$day 09:00:00"];
    wp_insert_attachment($details + ['import_id' => $id, 'post_author' => $authors['ines']], $file, 100);
    wp_update_attachment_metadata($id, wp_generate_attachment_metadata($id, $file));
}
